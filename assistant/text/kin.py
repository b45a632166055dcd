"""Which relatives, pets and the like a text speaks of, in English."""

from assistant.text.wording import terms

# Vectors put "my cat" next to "my dog", and a small model would then give the one the other's name.
_WHO = {
    name + plural: names
    for names in (
        *(
            "mother mum mom mam mama",
            "father dad papa",
            "sister",
            "brother",
            "wife",
            "husband",
            "son",
            "daughter",
        ),
        *("aunt", "uncle", "grandmother grandma gran", "grandfather grandpa grandad"),
        *(
            "granddaughter",
            "grandson",
            "friend",
            "neighbour neighbor",
            "boss manager",
            "cat kitten",
            "dog puppy",
        ),
    )
    for name in names.split()
    for plural in ("", "s")
}


def who(text: str) -> set[str]:
    return {_WHO[term] for term in terms(text) if term in _WHO}
