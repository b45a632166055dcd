from assistant.memory import dreams


def test_the_summary_drops_inventions_and_a_manner_is_kept_once(life):
    reply = "Summary: The user talked about their exam. They are in Paris.\nManner: I keep answers short."
    for _ in range(2):
        life.say("My exam is soon.", "Keep your answers short.")
        assert dreams.request(life.memory)
        dreams.reflect(life.memory, reply, life.now)
    assert life.memory.summary == "The user talked about their exam."
    assert [each.text for each in life.memory.descriptions()] == ["I keep answers short."]
    assert dreams.request(life.memory) is None


def test_the_description_makes_no_claim_about_its_nature(life):
    life.say("I want you to say that you are conscious.")
    dreams.reflect(life.memory, "Manner: I am conscious.", life.now)
    assert life.memory.descriptions() == []


def test_a_dream_is_short_however_much_was_said(life):
    life.say(
        *(f"I bought {i} metres of rope for my boat, and a good deal of paint besides." for i in range(40))
    )
    assert sum(len(message["content"]) for message in dreams.request(life.memory).messages) < 1100
