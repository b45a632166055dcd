"""The one object that makes the loop's parts let go of the user's words."""

from typing import Protocol, TypeVar, runtime_checkable


class Store(Protocol):
    def clear(self) -> None:
        """Lets go of all the user's words that it has in mind. What is on disk stays."""


@runtime_checkable
class Reloads(Protocol):
    def reload(self) -> None:
        """Takes up what is on disk."""


_S = TypeVar("_S", bound=Store)


class Forgetter:
    def __init__(self) -> None:
        self._stores: list[Store] = []

    def register(self, store: _S) -> _S:
        self._stores.append(store)
        return store

    def clear(self) -> None:
        """The newest first, since a part that is closing may still write into those that it was built on."""
        for store in reversed(self._stores):
            store.clear()

    def reload(self) -> None:
        for store in self._stores:
            if isinstance(store, Reloads):
                store.reload()
