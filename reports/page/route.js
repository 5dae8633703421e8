// All that the page shows follows from its address, "#view?key=value", so each state has a link.

export function route() {
  const [view = "", ...query] = location.hash.slice(1).split("?");
  return { view, keys: new URLSearchParams(query.join("?")) };
}

/** @param {string} key */
export function param(key) {
  return route().keys.get(key) ?? "";
}

/** @param {string} view @param {Changes} changes an empty value drops its key */
export function href(view, changes = {}, keys = new URLSearchParams()) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) keys.set(key, String(value));
    else keys.delete(key);
  }
  return keys.size ? `#${view}?${keys}` : `#${view}`;
}

/** The present address with some keys changed. @param {string} view @param {Changes} changes */
export function amended(view, changes) {
  return href(view, changes, route().keys);
}

/** Goes there with no entry in the history, for steps too small to undo. @param {string} address */
export function slide(address) {
  history.replaceState(null, "", address);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
