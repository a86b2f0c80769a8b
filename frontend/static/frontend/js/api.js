/** Calls to the REST API, on behalf of the person for whom the page was made. */

import { say } from "./dom.js";

const ROOT = "/api/v1/";
const TIMEOUT_MS = 20_000;

/** The server refuses a call that names one account and carries another's login. */
export const account = document.body.dataset.account ?? "";

export class ApiError extends Error {
  /**
   * @param {number} status 0 when the API gave no answer
   * @param {string} message the server's own words, if any
   * @param {Record<string, any>} [answer] all that it sent
   */
  constructor(status, message = "", answer) {
    // The API's words for these are meant for programs.
    const own = { 0: "api-unreachable", 401: "api-logged-out", 404: "api-gone", 500: "api-failed" }[status];
    super(own ? say(own) : message);
    this.status = status;
    this.answer = answer;
  }

  /** Whether the same call may succeed later as it is. */
  get temporary() {
    return [0, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

/**
 * @param {string} method
 * @param {string} path under the API's root
 * @param {object} [body]
 * @returns {Promise<any>}
 * @throws {ApiError}
 */
export async function request(method, path, body) {
  // Two calls that renew at once get a cookie each, and one of them has to try again.
  for (let renewals = 0; renewals < 2 && method !== "GET"; renewals++) {
    try {
      return await attempt(method, path, body);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 403) throw error;
    }
    // The CSRF cookie may have expired before the login. Any page sets a new one.
    await reach(location.href, { cache: "no-store" });
  }
  return attempt(method, path, body);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
async function attempt(method, path, body) {
  const response = await reach(ROOT + path, {
    method,
    body: body && JSON.stringify(body),
    redirect: "error",
    headers: {
      Accept: "application/json",
      "Content-Type": "application/json",
      "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
      "X-Polyseme-Account": account,
    },
  });
  if (response.status === 204) return null;
  // A page from a proxy or a captive portal is no acknowledgement, whatever its status.
  const answer = await response.json().catch(() => {
    throw new ApiError(response.status === 500 ? 500 : 0);
  });
  if (response.ok) return answer;
  throw new ApiError(response.status, answer.detail ?? Object.values(answer).flat().join(" "), answer);
}

/**
 * @param {string} url
 * @param {RequestInit} options
 */
export function reach(url, options) {
  return fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new ApiError(0);
  });
}
