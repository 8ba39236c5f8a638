const PATIENCE_MS = 60_000;

/** Resolves to {status, body}. The status is 0 with no signal, or for a reply that is not JSON, like a Wi-Fi login. */
export async function ask(path, { token, body } = {}) {
  const headers = { Accept: "application/json", "X-Device-Time": new Date().toISOString() };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  try {
    const response = await fetch(`/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers,
      credentials: "omit",
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const refused = [400, 413, 500].includes(response.status);
    return { status: response.status, body: refused ? {} : ((await response.json()) ?? {}) };
  } catch {
    return { status: 0, body: {} };
  }
}
