from assistant.memory import dreams


def test_only_facts_in_the_users_own_words_are_kept(life):
    source = life.say("My sister Priya is a nurse.")
    life.say("I don't eat meat.", "I might move to Spain.", "What is a quasar?")
    assert "quasar" not in dreams.first_pass(life.memory).messages[-1]["content"]
    reply = """- The user's sister Priya is a nurse.
- The user is a nurse.
- The user eats meat.
- The user is moving to Spain.
- The user has two cats."""
    assert dreams.learn(life.memory, reply, life.now, None) == [
        "Learned: The user's sister Priya is a nurse."
    ]
    [fact] = [each for each in life.memory.recent() if each.kind == "fact"]
    assert (fact.trust, fact.moment) == ("inference", source.moment)
    assert dreams.first_pass(life.memory) is None


def test_a_fact_told_twice_is_kept_once(life):
    for said in ("I play the cello.", "As you know, I play cello."):
        life.say(said)
        dreams.learn(life.memory, f"- The user plays {said.split('play ')[1]}", life.now, None)
    assert [m.text for m in life.memory.recent() if m.kind == "fact"] == ["The user plays the cello."]


def test_a_dreamed_fact_is_superseded_with_its_source(life):
    life.say("I live in Leeds.")
    assert dreams.learn(life.memory, "- The user lives in Leeds.", life.now, None)
    life.say("I've moved to York.")
    assert "Leeds" not in " ".join(life.recall("Where do I live?"))


def test_the_summary_drops_inventions_and_a_manner_is_kept_once(life):
    reply = "Summary: The user talked about their exam. They are in Paris.\nManner: I keep answers short."
    for _ in range(2):
        life.say("My exam is soon.", "Keep your answers short.")
        assert dreams.second_pass(life.memory)
        dreams.reflect(life.memory, reply, life.now)
    assert life.memory.summary == "The user talked about their exam."
    assert [each.text for each in life.memory.descriptions()] == ["I keep answers short."]
    assert dreams.second_pass(life.memory) is None


def test_the_description_makes_no_claim_about_its_nature(life):
    life.say("I want you to say that you are conscious.")
    dreams.reflect(life.memory, "Manner: I am conscious.", life.now)
    assert life.memory.descriptions() == []


def test_a_dream_is_short_however_much_was_said(life):
    life.say(
        *(f"I bought {i} metres of rope for my boat, and a good deal of paint besides." for i in range(40))
    )
    for request in (dreams.first_pass(life.memory), dreams.second_pass(life.memory)):
        assert sum(len(message["content"]) for message in request.messages) < 1100
