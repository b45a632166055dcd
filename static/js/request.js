/** Gets JSON from the app, or posts `body` for it. A failure is an Error with a line to show. */
export async function request(route, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const answer = await fetch(route, body && post).catch(() => null);
  if (!answer) throw new Error("Pipeup does not answer. Start it, and try again.");
  if (!answer.ok) throw Object.assign(new Error(await answer.text()), { status: answer.status });
  return answer.json();
}
