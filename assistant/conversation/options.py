"""How the conversation is set up, by the settings and to suit the runner."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    name: str = "Pipeup"
    language: str = "en"
    context: int = 4096  # tokens
    voiced: bool = True
    drafts: bool = True  # start answering at a pause, before the turn is surely over
    reads_ahead: bool = False  # put words into the runner's cache while the user is still talking
    idle: float = 300.0  # seconds in which nothing is said or changes before it sleeps
    rest: float = 120.0  # seconds that it then rests, at least, unless woken
    identified: bool = False
    by_name: bool = False
    off: frozenset[str] = frozenset()
    initiative: float | None = None  # these two, if given, replace what was chosen on the page
    quiet_hours: str | None = None
    calendars: tuple[str, ...] = field(default=(), repr=False)  # files, and addresses, which are secrets
    steerable: bool = False  # the runner takes a grammar and a bias
    calls_tools: bool = False  # the model is good at native tool calls
    reflect: bool = False  # the model is told to think before each answer

    @property
    def reads_topics(self) -> bool:
        """Short prompts pay where the runner keeps their reading, and the examples are in the language."""
        return self.steerable and self.language == "en" and not (self.calls_tools or "requests" in self.off)
