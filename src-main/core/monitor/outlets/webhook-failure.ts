const CHECK_URL = 'Check integrations.webhook_url.';
const HTTP = { firstClientError: 400, requestTimeout: 408, tooManyRequests: 429, firstServerError: 500 };

/** What the code of a failure means, by the first pattern that it matches. */
const MEANINGS: [RegExp, string][] = [
  [/^TimeoutError$|TIMEOUT$|^ETIMEDOUT$/, 'Its server did not answer in time.'],
  [/^ENOTFOUND$/, 'Its host was not found. Check the network, and integrations.webhook_url.'],
  [/^E(AI_AGAIN|NETDOWN|NETUNREACH|HOSTUNREACH)$/, 'Its server could not be reached. Check the network.'],
  [/^ECONNREFUSED$/, 'Nothing listens at its address. Check its server, and integrations.webhook_url.'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'The connection was dropped.'],
  [/CERT|^UNABLE_TO_VERIFY/, "Its server's certificate is not trusted."],
  [/^ERR_(SSL|TLS)_/, `No secure connection could be made to that port. ${CHECK_URL}`],
  [/^HPE_/, `What answered does not speak HTTP. ${CHECK_URL}`],
  [/^bad port$/, `That port is reserved for another protocol. ${CHECK_URL}`],
  [/^E(MFILE|NFILE|NOMEM|NOBUFS)$/, 'This machine is short of memory or file descriptors.'],
  [/MODULE_NOT_FOUND$/, "Some of Honk's own files are missing. Restart Honk."],
];

interface Failure extends Error {
  code?: unknown;
  response?: Response;
}

/** Never from the error's message, which may give away the secret in the URL. */
export function describeFailure(error: Failure): string {
  if (error.response) {
    const { status } = error.response;
    return `The webhook failed (HTTP ${status}). ${meaningOfStatus(status)}`;
  }
  const code = codeOf(error);
  const meaning = MEANINGS.find(([pattern]) => pattern.test(code))?.[1] ?? 'The post could not be made.';
  return `The webhook failed (${code}). ${meaning}`;
}

/** A server that has refused the post would only refuse it again. */
export function mayPass({ response }: Failure): boolean {
  if (!response) return true;
  return (
    response.status >= HTTP.firstServerError ||
    [HTTP.tooManyRequests, HTTP.requestTimeout].includes(response.status)
  );
}

function meaningOfStatus(status: number): string {
  if (status < HTTP.firstClientError) return `It redirects, and Honk does not follow. ${CHECK_URL}`;
  if (status === HTTP.tooManyRequests || status === HTTP.requestTimeout) return 'Its server is too busy.';
  if (status >= HTTP.firstServerError) return 'Its server has a fault.';
  if (status === HTTP.firstClientError) {
    return 'Its server did not understand the post. Check integrations.webhook_url and integrations.webhook_format.';
  }
  return `Its server refused the post. ${CHECK_URL}`;
}

function codeOf(error: Failure): string {
  const root: Failure = error.cause instanceof Error ? error.cause : error;
  if (typeof root.code === 'string') return root.code;
  // The one refusal by `fetch` that has no code.
  return root.message === 'bad port' ? root.message : error.name;
}
