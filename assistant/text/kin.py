"""Which relatives, pets and the like a text speaks of, in English."""

from assistant.text.wording import terms

# Vectors put "my cat" next to "my dog", and a small model would then give the one the other's name.
_KINDS = """
    mother mum mom mam mama ma mummy mommy, father dad papa daddy, sister, brother, wife, husband,
    son, daughter, aunt auntie aunty, uncle, nephew, niece, cousin, grandmother grandma gran granny nana,
    grandfather grandpa grandad, granddaughter, grandson, friend, neighbour neighbor, boss manager,
    cat kitten, dog puppy
"""
_WHO = {
    name + plural: kind.split()[0]
    for kind in _KINDS.split(",")
    for name in kind.split()
    for plural in ("", "s")
}


def who(text: str) -> set[str]:
    return {_WHO[term] for term in terms(text) if term in _WHO}
