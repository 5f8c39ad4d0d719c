import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { Sha256 } from '@smithy/core/checksum';
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from '@smithy/core/config';
import { SignatureV4 } from '@smithy/signature-v4';
import { regionInUrl } from './api-region.ts';

interface Credentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
}

export interface SignerOptions {
  /** The construct's `url`, or the one that local mode prints. */
  readonly url: string;
  /** @default the one in the URL, or else the AWS SDK's */
  readonly region?: string;
  /** @default the AWS SDK's credential chain; none for a loopback URL, which is local mode */
  readonly credentials?: Credentials | (() => Promise<Credentials>);
}

export interface Outgoing {
  readonly method: string;
  readonly url: URL;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

/** Gives the headers of a request, signed for API Gateway. */
export type Sign = (request: Outgoing) => Promise<Record<string, string>>;

export function signerFor({ url, region, credentials = defaultProvider() }: SignerOptions): Sign {
  const signer = new SignatureV4({
    service: 'execute-api',
    region:
      region ?? regionInUrl(url) ?? loadConfig(NODE_REGION_CONFIG_OPTIONS, NODE_REGION_CONFIG_FILE_OPTIONS),
    credentials,
    sha256: Sha256,
  });
  return async ({ method, url: { protocol, hostname, host, pathname, searchParams }, headers, body }) => {
    const query = Object.fromEntries(searchParams);
    const request = {
      method,
      protocol,
      hostname,
      path: pathname,
      query,
      headers: { ...headers, host },
      body,
    };
    const { host: _setByFetch, ...signed } = (await signer.sign(request)).headers;
    return signed;
  };
}
