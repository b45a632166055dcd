// The socket. It reconnects by itself, and reports that as the events "connected" and "disconnected".

const RETRY_MS = [250, 500, 1000, 2000]; // the last repeats: the app is nearby, so asking is cheap
const BACKLOG_BYTES = 1_000_000; // ten seconds of sound: anything later than that is of no use

const listeners = new Map();
let socket = null;
let failures = 0;

export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

function dispatch(event) {
  for (const listener of listeners.get(event.type) ?? []) listener(event);
}

export const isOpen = () => socket?.readyState === WebSocket.OPEN;

export function send(type, fields = {}) {
  if (isOpen()) socket.send(JSON.stringify({ type, ...fields }));
}

export const canStream = () => isOpen() && socket.bufferedAmount < BACKLOG_BYTES;

export function sendSound(pcm) {
  if (canStream()) socket.send(pcm);
}

export function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.onopen = () => dispatch({ type: "connected" });
  socket.onmessage = ({ data }) => {
    failures = 0;
    dispatch(JSON.parse(data));
  };
  socket.onclose = ({ reason }) => {
    dispatch({ type: "disconnected", reason });
    retry();
  };
}

/** Waits on a plain request, since browsers delay a socket more each time that it fails. */
function retry() {
  setTimeout(
    async () => {
      const answer = await fetch("/status").catch(() => null);
      if (answer?.ok) return connect();
      if (answer) dispatch({ type: "disconnected", reason: await answer.text().catch(() => "") });
      retry();
    },
    RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)],
  );
}
