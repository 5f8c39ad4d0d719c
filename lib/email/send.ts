import { SESv2Client, SendEmailCommand } from '@aws-sdk/client-sesv2';
import { asFinal } from '../choice/implementation/step-endings.ts';
import { Refusal } from '../input/refusal.ts';

/** Its headers are ASCII already. */
export interface Mail {
  readonly from: string;
  readonly to: string[];
  readonly subject: string;
  readonly text: string;
  readonly html: string;
}

/** The errors that another attempt cannot help, with what a person can do. Any other is tried again. */
const FINAL_ERRORS: ReadonlyMap<string, string> = new Map([
  ['MessageRejected', 'Verify the sender in this region, and in the sandbox the receiver too.'],
  ['BadRequestException', 'Check the addresses.'],
  ['AccessDeniedException', "Call the construct's grantSendEmail with the sender's identity."],
  ['MailFromDomainNotVerifiedException', "Verify the identity's MAIL FROM domain."],
  ['NotFoundException', "Check that the identity's configuration set exists."],
  ['SendingPausedException', 'Resume sending in the SES console.'],
  ['AccountSuspendedException', "See the account's status in the SES console."],
]);

/** Gives the id that SES gave the message. */
export async function send({ from, to, subject, text, html }: Mail, signal: AbortSignal): Promise<string> {
  const command = new SendEmailCommand({
    FromEmailAddress: from,
    Destination: { ToAddresses: to },
    Content: {
      Simple: {
        Subject: { Data: subject },
        Body: { Text: { Data: text, Charset: 'UTF-8' }, Html: { Data: html, Charset: 'UTF-8' } },
        // Keeps out-of-office replies away.
        Headers: [{ Name: 'Auto-Submitted', Value: 'auto-generated' }],
      },
    },
  });
  // A client keeps its first endpoint, and each test kit may name another. It has no time limit but the
  // step's, since a slow call that is sent again is a second mail.
  const client = new SESv2Client();
  try {
    const { MessageId = '' } = await client.send(command, { abortSignal: signal });
    return MessageId;
  } catch (error) {
    throw failureOf(error as NodeJS.ErrnoException);
  } finally {
    client.destroy();
  }
}

/** SES quotes addresses in its messages, so the log gets only the error's name. */
function failureOf({ name, code, message }: NodeJS.ErrnoException): unknown {
  const advice = FINAL_ERRORS.get(name);
  const loggable = advice
    ? `SES refused the email (${name}). ${advice}`
    : `SES did not confirm the email (${code ?? name}).`;
  const failure = new Refusal(advice ? 'invalid' : 'put-off', `${loggable} ${message}`, { loggable });
  return advice ? asFinal(failure) : failure;
}
