// Requests to the server, which does all the planning.

import { inWords } from "./words.js";

const ROOT = "api/v1";
/** A request younger than this may finish, so that a quick planner keeps up with a drag. */
const GRACE_MS = 150;
const BUSY = 429;

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * A GET, or with a body a POST.
 * @param {string} route @param {object} [body] @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export async function send(route, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(ROOT + route, { ...post, signal }).catch((error) => {
    throw signal?.aborted ? error : new ApiError("Hillwise does not answer. Is `hillwise view` still running?", 0);
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new ApiError(inWords(refusal.error), response.status);
}

/**
 * @template T
 * @param {string} route @param {object} [body] @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function ask(route, body, signal) {
  return (await send(route, body, signal)).json();
}

/** @param {unknown} error @returns {string} */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Runs one job at a time, and cares only for the newest: a stale one is cancelled. */
export class Channel {
  /** @typedef {(signal: AbortSignal) => Promise<void>} Job */
  /** @type {Job | undefined} */
  #next;
  /** @type {{abort: AbortController, began_ms: number} | undefined} */
  #running;
  #timer = 0;
  #onError;
  #onIdle;

  /** @param {(error: unknown) => void} onError @param {() => void} [onIdle] */
  constructor(onError, onIdle = () => {}) {
    this.#onError = onError;
    this.#onIdle = onIdle;
  }

  get isBusy() {
    return this.#running !== undefined;
  }

  /** @param {Job} job */
  run(job) {
    this.#next = job;
    const running = this.#running;
    if (!running) {
      this.#drain();
    } else if (!this.#timer) {
      this.#timer = setTimeout(() => running.abort.abort(), running.began_ms + GRACE_MS - performance.now());
    }
  }

  stop() {
    this.#next = undefined;
    this.#running?.abort.abort();
  }

  async #drain() {
    for (let job = this.#next; job; job = this.#next) {
      const abort = new AbortController();
      this.#next = undefined;
      this.#running = { abort, began_ms: performance.now() };
      try {
        await job(abort.signal);
      } catch (error) {
        const isWanted = !abort.signal.aborted && !this.#next;
        // The server has already waited a while for a free place, so asking again is no flood.
        if (isWanted && error instanceof ApiError && error.status === BUSY) this.#next = job;
        else if (isWanted) this.#onError(error);
      }
      clearTimeout(this.#timer);
      this.#timer = 0;
    }
    this.#running = undefined;
    this.#onIdle();
  }
}
