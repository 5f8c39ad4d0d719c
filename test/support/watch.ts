/** The definition of a choice that repeats, and holds what comes early. */
export const WATCH = {
  name: 'watch',
  channels: [{ name: 'alert', steps: [] }],
  timeout: { after: '8 hours', steps: [] },
  repeat: true,
  holdEarly: '1 hour',
} as const;
