/** Keeps unsent text through a reload or a lost session. It stays in this tab, and goes when its user signs out. */

/**
 * @template {string | unknown[]} T
 * @param {string} user
 * @param {string} name
 * @param {T} initial
 * @returns {{ read: () => T, write: (value: T) => void }}
 */
export function saved(user, name, initial) {
  const key = prefix(user) + name;
  return {
    read: () => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial,
    write: (value) => sessionStorage.setItem(key, JSON.stringify(value)),
  };
}

/** @param {string} user */
export function hasSaved(user) {
  return keysOf(user).some((key) => JSON.parse(sessionStorage.getItem(key) ?? '""').length > 0);
}

/** @param {string} user */
export function forgetSaved(user) {
  keysOf(user).forEach((key) => sessionStorage.removeItem(key));
}

/** @param {string} user */
function keysOf(user) {
  return Object.keys(sessionStorage).filter((key) => key.startsWith(prefix(user)));
}

/** @param {string} user */
function prefix(user) {
  return `${location.pathname} ${user} `;
}
