export interface GatewayRoute {
  readonly method: string;
  /** Such as `/flows/{choice}/{id}`. */
  readonly path: string;
}

export interface Match {
  readonly route: GatewayRoute;
  readonly parameters: Readonly<Record<string, string>>;
}

/** Gives every route that fits the decoded segments of a path, whatever its method, most specific first. */
export function createRouter(routes: readonly GatewayRoute[]): (segments: readonly string[]) => Match[] {
  const patterns = routes
    .map((route) => ({ route, parts: route.path.split('/') }))
    .sort((one, other) => looseness(one.parts).localeCompare(looseness(other.parts)));
  return (segments) =>
    patterns.flatMap(({ route, parts }) => {
      const parameters = bind(parts, segments);
      return parameters ? [{ route, parameters }] : [];
    });
}

function looseness(parts: readonly string[]): string {
  return parts.map((part) => Number(part.startsWith('{'))).join('');
}

function bind(parts: readonly string[], segments: readonly string[]): Match['parameters'] | undefined {
  const greedy = /^\{(\w+)\+\}$/.exec(parts.at(-1) ?? '')?.[1];
  if (greedy) {
    const head = parts.slice(0, -1);
    const tail = segments.slice(head.length).join('/');
    const bound = tail ? bind(head, segments.slice(0, head.length)) : undefined;
    return bound && { ...bound, [greedy]: tail };
  }
  if (segments.length !== parts.length) return undefined;
  const parameters: Record<string, string> = {};
  for (const [index, part] of parts.entries()) {
    const value = segments[index];
    if (part.startsWith('{') && value) parameters[part.slice(1, -1)] = value;
    else if (part !== value) return undefined;
  }
  return parameters;
}
