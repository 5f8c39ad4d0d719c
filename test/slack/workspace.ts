import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const TOKEN = 'xoxb-1-made-up';
export const SIGNING_SECRET = 'made-up-signing-secret';
const USERS = { ann: 'U0ANN', bob: 'U0BOB', lead: 'U0LEAD', ops: 'U0OPS' };
const CHANNELS = { '#approvals': 'C0APPROVALS', C0APPROVALS: 'C0APPROVALS' };

/** Block Kit's documented limits, for the blocks that a message may hold. */
function areValid(blocks) {
  const isButton = ({ type, text, action_id, value = ' ', url = ' ' }) =>
    type === 'button' &&
    text.type === 'plain_text' &&
    [
      [text.text, 75],
      [action_id, 255],
      [value, 2000],
      [url, 3000],
    ].every(([given, most]) => given.length > 0 && given.length <= most);
  const isPart = ({ type, elements }) =>
    /^rich_text_(section|quote|preformatted)$/.test(type) && elements.every(({ text }) => text.length > 0);
  const isBlock = ({ type, elements }) =>
    elements.length > 0 &&
    (type === 'actions'
      ? elements.length <= 25 &&
        elements.every(isButton) &&
        new Set(elements.map(({ action_id }) => action_id)).size === elements.length
      : type === 'rich_text' && elements.every(isPart));
  return blocks.length <= 50 && blocks.every(isBlock);
}

export const buttonsOf = ({ blocks }) => blocks.find(({ type }) => type === 'actions')?.elements ?? [];
export const textsOf = ({ blocks }) =>
  blocks
    .filter(({ type }) => type === 'rich_text')
    .flatMap(({ elements }) => elements.flatMap((part) => part.elements.map(({ text }) => text)));

/** Slack's Web API, its response URLs and its clicks, as its docs describe them. */
export async function startWorkspace(nowMs: () => number) {
  const responseUrls = [];
  const workspace = {
    token: TOKEN,
    messages: [],
    ephemerals: [],
    calls: [],
    /** By method, or `respond`: the answers that come before the right one. */
    troubles: {},
  };

  function callMethod(method, request, body) {
    if (request.headers.authorization !== `Bearer ${workspace.token}`) return { error: 'invalid_auth' };
    const isForm = request.headers['content-type'].startsWith('application/x-www-form-urlencoded');
    const fields = isForm ? Object.fromEntries(new URLSearchParams(body)) : {};
    if (method === 'users.lookupByEmail') {
      const id = USERS[fields.email?.toLowerCase().replace(/@example\.com$/, '')];
      return id ? { user: { id } } : { error: 'users_not_found' };
    }
    if (method !== 'chat.postMessage') return { error: 'unknown_method' };
    const isUser = Object.values(USERS).includes(fields.channel);
    const channel = isUser ? fields.channel.replace('U', 'D') : CHANNELS[fields.channel];
    if (!channel) return { error: 'channel_not_found' };
    const blocks = JSON.parse(fields.blocks);
    if (!areValid(blocks)) return { error: 'invalid_blocks' };
    const ts = `1799053200.${String(workspace.messages.length).padStart(6, '0')}`;
    workspace.messages.push({ ...fields, channel, blocks, ts });
    return { channel, ts };
  }

  function respond(use, reply) {
    if (++use.count > 5 || nowMs() > use.atMs + 30 * 60_000 || !areValid(reply.blocks)) return 404;
    if (reply.replace_original) use.message.blocks = reply.blocks;
    else workspace.ephemerals.push({ ...reply, user: use.user });
    return 200;
  }

  const server = createServer(async (request, response) => {
    const [, kind, name] = request.url.split('/');
    const body = await text(request);
    const call = kind === 'api' ? name : 'respond';
    workspace.calls.push(call);
    const trouble = workspace.troubles[call]?.shift();
    if (trouble) return response.writeHead(trouble.status, trouble.headers).end(trouble.body);
    if (kind !== 'api') return response.writeHead(respond(responseUrls[name], JSON.parse(body))).end();
    const answer = callMethod(name, request, body);
    response.end(JSON.stringify({ ok: !answer.error, ...answer }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  return Object.assign(workspace, {
    url: `${origin}/api/`,
    messageTo: (name) =>
      workspace.messages.findLast(({ channel }) => channel === USERS[name].replace('U', 'D')),
    /** The request that Slack makes when this user presses the button. */
    click(message, button, user, { secret = SIGNING_SECRET, ...changes } = {}) {
      const number = responseUrls.push({ message, user, atMs: nowMs(), count: 0 }) - 1;
      const { url: _, ...action } = button;
      const payload = {
        type: 'block_actions',
        user: { id: user, team_id: 'T024' },
        container: { type: 'message', message_ts: message.ts, channel_id: message.channel },
        trigger_id: `${number}.trigger`,
        response_url: `${origin}/actions/${number}`,
        actions: [{ ...action, block_id: 'b1', action_ts: `${nowMs() / 1000}` }],
        ...changes,
      };
      const body = `payload=${encodeURIComponent(JSON.stringify(payload))}`;
      const time = String(Math.floor(nowMs() / 1000));
      const headers = {
        'content-type': 'application/x-www-form-urlencoded',
        'x-slack-request-timestamp': time,
        'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${time}:${body}`).digest('hex')}`,
      };
      return { body, headers };
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  });
}
