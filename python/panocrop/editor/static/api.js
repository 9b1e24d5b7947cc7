// Requests to the server. Addresses are relative, so each carries the token in the page's own.

/** The server understood the request and says why it cannot be done. */
export class Refusal extends Error {}

/** The server does not answer any more. */
export class Ended extends Error {}

/** The answer, or null if there is none, as when a newer change has cancelled the work. */
async function request(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Ended()));
  if (response.ok) return response.status === 204 ? null : response;
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).error : await response.text());
}

export const get = async (path) => (await request(path))?.json();

export const post = async (path, body = {}) =>
  (await request(path, { method: "POST", body: JSON.stringify(body) }))?.json();

export const upload = async (file) =>
  (await request(`drop?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file })).json();

export async function getImage(path) {
  const response = await request(path);
  return response && createImageBitmap(await response.blob());
}
