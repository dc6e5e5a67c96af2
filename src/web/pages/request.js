// JSON requests to the server that a page came from.

/**
 * A function that gets `api/ROUTE`, or posts `body` to it. A refusal throws an error with the
 * server's sentence.
 * @param {string} offlineMessage The error's text when the server does not answer.
 * @returns {(route: string, body?: object) => Promise<any>}
 */
export function connect(offlineMessage) {
  return (route, body) => {
    const headers = { "Content-Type": "application/json" };
    const request = body && { method: "POST", headers, body: JSON.stringify(body) };
    return send(`api/${route}`, request, offlineMessage);
  };
}

/**
 * The JSON of the reply to one request.
 * @type {(address: string, request: RequestInit | undefined, offlineMessage: string) => Promise<any>}
 */
export async function send(address, request, offlineMessage) {
  const response = await fetch(address, request).catch(() => {
    throw new Error(offlineMessage);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Error(answer?.error ?? `The server answered with status ${response.status}.`);
}
