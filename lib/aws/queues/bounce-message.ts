import type { Bounce } from '../../choice/state/bounce.ts';
import { parseBody } from '../../input/body.ts';
import { isId } from '../../input/id.ts';
import { isObject } from '../../input/json.ts';
import { Refusal } from '../../input/refusal.ts';
import { type MailTags, sourceIn } from '../mail-tags.ts';

/** As much of SES's event record as is read. */
interface SesEvent {
  readonly mail: { readonly tags: MailTags };
  readonly bounce?: {
    readonly bounceType: string;
    readonly bounceSubType: string;
    /** The last two come from a delivery status notification, where the receiver's server sent one. */
    readonly bouncedRecipients: readonly { emailAddress: string; action?: string; diagnosticCode?: string }[];
  };
  readonly reject?: { readonly reason: string };
}

// A branch's bounces are stored in the flow's record.
const MAX_LENGTH = 500;

/** Nothing for a message that is not from SES. `arrived` is an automatic reply, which SES also calls a bounce. */
export function readBounce(body: string): Bounce | 'arrived' | undefined {
  const message = parseBody(Buffer.from(body), Infinity);
  if (!isObject(message) || message.source !== 'aws.ses') return undefined;
  try {
    return bounceOf(message.detail as unknown as SesEvent);
  } catch {
    throw new Refusal(
      'malformed',
      'The event from SES does not say which step sent its mail, or what became of it.',
    );
  }
}

function bounceOf({ mail, bounce, reject }: SesEvent): Bounce | 'arrived' {
  const source = sourceIn(mail.tags);
  if (![source.choice, source.id, source.key].every(isId)) throw new Error('No step.');
  if (!bounce) {
    const loggable = 'SES took the email, and then refused to send it.';
    return { source, loggable, error: `${loggable} ${reject?.reason ?? ''}`.trim().slice(0, MAX_LENGTH) };
  }
  const { bounceType, bounceSubType, bouncedRecipients } = bounce;
  const kind = `${bounceType}/${bounceSubType}`;
  // An out-of-office reply has this kind. So has a mail that SES gave up on, whose notification says that it failed.
  if (kind === 'Transient/General' && !bouncedRecipients.some(({ action }) => action === 'failed'))
    return 'arrived';
  const loggable = /Suppress/.test(bounceSubType)
    ? `SES did not send the email, since the address is on a suppression list (${kind}).`
    : `The email bounced (${kind}).`;
  const details = bouncedRecipients.map(({ emailAddress, diagnosticCode }) =>
    diagnosticCode ? `${emailAddress}: ${diagnosticCode}` : emailAddress,
  );
  return { source, loggable, error: `${loggable} ${details.join('; ')}`.slice(0, MAX_LENGTH) };
}
