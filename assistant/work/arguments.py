"""The arguments of a call, where neither the user nor the plan gave them."""

from assistant.work import amounts, arithmetic, naming
from assistant.work.quarantine import fill, quote, request
from assistant.work.steps import Fields, Steps, Stuck, Tool


def for_tool(tool: Tool, words: str, quoted: str = "", earlier: str = "") -> Steps[Fields]:
    """A call whose arguments were filled with `quoted` in view is swayed."""
    if tool.name == "calculate":
        return {"expression": (yield from arithmetic.expression(words, quoted, earlier))}
    if tool.name in ("search", "look"):
        return {"query" if tool.name == "search" else "question": words}
    addresses = naming.urls(words)
    if tool.name == "fetch" and not addresses:
        raise Stuck("I need the page's address for that.")
    # Any other method changes something, so it counts only if the user said its name.
    methods = {*tool.parameters.get("properties", {}).get("method", {}).get("enum", ())} - {"GET"}
    if tool.name == "fetch" and not methods & {*naming.without_names(words).upper().split()}:
        return {"url": addresses[0]}
    if not tool.parameters.get("properties"):
        return {}
    task = f"Give the arguments as JSON for {tool.name}({', '.join(tool.parameters['properties'])})."
    about = f"{quote(tool.about, most=400)}\n{quoted}"  # a server wrote the description
    filled = yield from fill(request(task, words, 200, about, tool.parameters))
    return filled | ({"url": addresses[0]} if tool.name == "fetch" else {})


def swayed(tool: Tool, arguments: Fields, words: str) -> bool:
    """A native call was made with the conversation in view, and that may hold outside content."""
    targets = [value for name, value in arguments.items() if name not in ("text", "method", "question")]
    said = {*_parts(f"{amounts.digits(words)} {words} http https")}
    return not tool.harmless and not {*_parts(" ".join(map(str, targets)))} <= said


def _parts(text: str) -> list[str]:
    return "".join(letter if letter.isalnum() else " " for letter in text.lower()).split()
