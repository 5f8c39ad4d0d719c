import { deployedChannel } from '../choice/definition/deployed.ts';
import { answerLink, channelOf } from '../engine/answer-link.ts';
import { findLink, type OpenLink } from '../engine/open-link.ts';
import { formOf } from '../forms/form-of.ts';
import { type Typed, typedIn } from '../forms/read-form.ts';
import type { HttpRequest } from '../http/request.ts';
import { type HttpResponse, json, problem, verdictResponse } from '../http/response.ts';
import { parseBody } from '../input/body.ts';
import { MAX_BODY_BYTES } from '../input/json.ts';
import { Refusal } from '../input/refusal.ts';
import { storable } from '../input/storable.ts';
import type { Visit } from './answers.ts';
import { refuseFieldsInQuery } from './fields-in-query.ts';
import { linkView } from './link-view.ts';
import { linkPage, oversizedPage, troublePage } from './pages/link-page.ts';
import type { Row } from './shown.ts';
import { submitForm } from './submit-form.ts';
import { typedRows, worded } from './worded-fields.ts';
import { type Wording, wordingOf } from './wording.ts';

// Escaped, a longer text could pass the 6 MB that Lambda lets a page have.
const MAX_RETURNED_BYTES = 2 * MAX_BODY_BYTES;

/** Decides nothing: mail scanners and chat previews load every link that they see. */
export async function showLink(request: HttpRequest): Promise<HttpResponse> {
  const { accept = '' } = request.headers;
  if (/application\/json/i.test(accept) && !/text\/html/i.test(accept))
    return withLink(request, async (link) => json(200, await linkView(visitOf(request, link))));
  return asPage(request, async (visit) => {
    const picked = channelOf(visit.link, request.query.answer);
    return linkPage(visit.wording, 200, await linkView(visit, { picked }), picked);
  });
}

export async function peekLink(request: HttpRequest): Promise<HttpResponse> {
  return { ...(await showLink(request)), body: '' };
}

export async function submitLink(request: HttpRequest): Promise<HttpResponse> {
  const { engine, parameters: path, query, body, receivedAtMs } = request;
  await refuseFieldsInQuery(request);
  if (isForm(request)) {
    if (body.length > MAX_RETURNED_BYTES) return oversizedPage(wordingFor(request));
    const typed = typedIn(body.toString());
    const submission = { path, answer: query.answer, typed, isTooLarge: body.length > MAX_BODY_BYTES };
    return asPage(request, (visit) => submitForm(visit, submission), typed);
  }
  if (/^multipart\//i.test(request.headers['content-type'] ?? '')) {
    return problem(415, 'A link takes JSON or a URL-encoded form, not multipart form data.', 'body');
  }
  const payload = storable(parseBody(body), 'payload');
  return withLink(request, async (link) => {
    const channel = channelOf(link, query.answer);
    const advice = `Give one of this link's answers as ?answer=. They are: ${link.channels.join(', ')}.`;
    if (!channel) throw new Refusal('malformed', advice, { field: 'answer' });
    return verdictResponse(await answerLink(engine, link, { channel, payload, receivedAtMs }));
  });
}

/** curl labels any body as a form unless told otherwise, so a form must also begin as one. */
function isForm({ headers, body }: HttpRequest): boolean {
  const isLabelled = /^application\/x-www-form-urlencoded/i.test(headers['content-type'] ?? '');
  return isLabelled && /^($|[^{["=]+=)/.test(body.toString('latin1', 0, 1024));
}

async function withLink(
  request: HttpRequest,
  answer: (link: OpenLink) => Promise<HttpResponse>,
): Promise<HttpResponse> {
  const link = await findLink(request.engine, request.parameters);
  if (link === 'invalid')
    return problem(
      404,
      'This link is not valid. It may have been cut short, or its flow no longer exists.',
      'token',
    );
  if (link === 'replaced')
    return problem(404, 'This link no longer works: its recipient was replaced.', 'recipient');
  return answer(link);
}

/** A person gets a page, whatever goes wrong. */
async function asPage(
  request: HttpRequest,
  answer: (visit: Visit) => Promise<HttpResponse>,
  typed: Typed = new Map(),
): Promise<HttpResponse> {
  const { engine, parameters } = request;
  try {
    const link = await findLink(engine, parameters);
    return typeof link === 'string'
      ? troublePage(wordingFor(request), link, sentRows(request, typed))
      : await answer(visitOf(request, link));
  } catch (error) {
    logError(request, error);
    return troublePage(wordingFor(request), 'unavailable', sentRows(request, typed));
  }
}

/** Without the round, the address alone says which form this was. */
function sentRows(request: HttpRequest, typed: Typed): Row[] {
  const { engine, parameters, query } = request;
  const wording = wordingFor(request);
  const choice = engine.catalog.get(parameters.choice ?? '');
  const schema = deployedChannel(choice, query.answer ?? parameters.channel ?? '')?.payload;
  return typedRows(
    typed,
    formOf(schema).map((field) => worded(field, wording)),
    wording,
  );
}

function logError({ onError, parameters: { choice, id } }: HttpRequest, error: unknown): void {
  onError(error, { route: 'link', choice, id });
}

function visitOf(request: HttpRequest, link: OpenLink): Visit {
  const { engine, receivedAtMs: atMs } = request;
  return { engine, link, wording: wordingFor(request), atMs, onError: (error) => logError(request, error) };
}

function wordingFor({ engine, parameters: { choice = '' } }: HttpRequest): Wording {
  return wordingOf(engine.catalog.get(choice), choice);
}
