import type { ClientSettings } from '../aws/client-settings.ts';
import type { Backend } from './target-types.ts';

type Config = Backend['clientConfig'];

/** More patient than the handlers' settings: an operator may be far from the region, and a scan's page is large. */
export function sdkSettings(config: Config): Config & Pick<ClientSettings, 'requestHandler'> {
  return {
    ...config,
    requestHandler: { connectionTimeout: 5000, requestTimeout: 20_000, throwOnRequestTimeout: true },
  };
}
