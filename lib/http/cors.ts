/** What a page of another origin needs to read and answer a link. No signed request gets through with these. */
export const CORS = {
  methods: ['GET', 'HEAD', 'POST'],
  headers: ['content-type'],
  maxAgeSeconds: 3600,
} as const;

const WILDCARDS = ['*', 'https://*', 'http://*'];

/** The gateway compares an origin letter for letter. It has no wildcard for a part of a host. */
export function checkOrigin(origin: string): void {
  if (WILDCARDS.includes(origin)) return;
  const shown = JSON.stringify(origin);
  if (origin.includes('*'))
    throw new Error(
      `cors takes no wildcard inside an origin, as in ${shown}. List each origin, or give "*" for all.`,
    );
  if (URL.canParse(origin) && new URL(origin).origin === origin) return;
  throw new Error(
    `cors takes "*" or an origin such as "https://app.example.com", with no path or closing slash, not ${shown}.`,
  );
}

export function isAllowed(origin: string, allowed: string): boolean {
  return WILDCARDS.includes(allowed) ? origin.startsWith(allowed.slice(0, -1)) : origin === allowed;
}
