/**
 * Signing out must work when nothing else does. So the wish is noted where all of the browser's tabs see it, and stays
 * there until a verified answer shows that the session has ended.
 */
import { explain, root, unverified } from './api.js';

const LEAVING = `${root.pathname} signs out`;

/** @param {string} user */
export function noteSignOut(user) {
  localStorage.setItem(LEAVING, user);
}

/**
 * @param {string} user
 * @param {() => unknown} then
 */
export function whenAnotherTabSignsOut(user, then) {
  addEventListener('storage', ({ key, newValue }) => key === LEAVING && newValue === user && then());
}

export function forgetSignOut() {
  localStorage.removeItem(LEAVING);
}

/** @param {string | null} user */
export function isSigningOut(user) {
  return user !== null && user === localStorage.getItem(LEAVING);
}

/** Ends the session, if that is still owed. It sends nothing but the cookie, so even a rejected server may get it. */
export async function endSession() {
  if (localStorage.getItem(LEAVING) === null) {
    return;
  }
  try {
    const { user, csrf } = await unverified('api/session');
    if (isSigningOut(user)) {
      await unverified('api/logout', { method: 'POST', headers: { 'X-CSRF-TOKEN': csrf } });
    }
  } catch (cause) {
    throw new Error(`You are signed out here, but not yet on the server. ${explain(cause)}`, { cause });
  }
}
