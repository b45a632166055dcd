// Small values that outlive a reload. A browser may forbid storage; the page then just forgets.

function store(name) {
  return {
    get(key, otherwise) {
      try {
        return JSON.parse(window[name].getItem(`pipeup.${key}`)) ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    set(key, value) {
      try {
        window[name].setItem(`pipeup.${key}`, JSON.stringify(value));
      } catch {
        // See above.
      }
    },
  };
}

export const preferences = store("localStorage");
export const thisTab = store("sessionStorage");
