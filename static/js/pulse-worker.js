let timer;

onmessage = ({ data: ms }) => {
  clearInterval(timer);
  if (ms) timer = setInterval(() => postMessage(null), ms);
};
