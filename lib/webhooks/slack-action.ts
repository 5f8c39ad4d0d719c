import { digest } from '../input/digest.ts';
import { defineProvider, type Unwrapped, type WebhookFactory } from './define-provider.ts';
import { parseJsonOrForm } from './form-payload.ts';
import { ACTION_PREFIX, SLACK_APP } from './slack-app.ts';

/** The button, menu or other element that was used, or the modal that was submitted. */
export interface SlackAction {
  readonly type: string;
  readonly action_id: string;
  readonly block_id: string;
  readonly action_ts: string;
  /** A button's, up to 2,000 characters. */
  readonly value?: string;
  readonly selected_option?: { readonly value: string } | null;
  readonly [field: string]: unknown;
}

/** A modal. `state.values` holds its inputs by block id, and then by action id. */
interface SlackView {
  readonly id: string;
  readonly callback_id: string;
  readonly private_metadata: string;
  readonly state: {
    readonly values: Readonly<Record<string, Readonly<Record<string, Partial<SlackAction>>>>>;
  };
}

/** Slack's payload for a click, a click in a legacy attachment, or a modal's submission. */
export interface SlackClick {
  readonly type: 'block_actions' | 'interactive_message' | 'view_submission';
  /** The first of `actions`. A click has one. */
  readonly action: SlackAction;
  readonly actions: readonly [SlackAction, ...SlackAction[]];
  readonly user: { readonly id: string; readonly username?: string; readonly team_id?: string };
  readonly trigger_id: string;
  /** These three are absent where the button is not in a message. */
  readonly channel?: { readonly id: string; readonly name?: string };
  readonly message?: { readonly ts: string; readonly text?: string; readonly thread_ts?: string };
  readonly response_url?: string;
  readonly view?: SlackView;
  readonly [field: string]: unknown;
}

// An answer with a body would keep the modal open, or take the place of the legacy message.
const READS_THE_ANSWER: readonly unknown[] = ['view_submission', 'interactive_message'];

/** Clicks on a Slack app's buttons, and its modals. Each is by its user's id, unless the channel gives a `by`. */
export const slackAction: WebhookFactory<SlackClick> = /* @__PURE__ */ defineProvider<SlackClick>({
  ...SLACK_APP,
  unwrap(body): Unwrapped<SlackClick> {
    const click: SlackClick = Object(body);
    const [action, ...others] = actionsIn(click);
    // A press of one of our own buttons comes with its message, which holds a recipient's link.
    if (!action || String(action.action_id).startsWith(ACTION_PREFIX)) return undefined;
    // A click has no id of its own, but no two have the same body.
    return {
      eventId: digest(body),
      event: { ...click, action, actions: [action, ...others] },
      by: click.user?.id,
    };
  },
  needsEmptyAnswer: (delivery) => READS_THE_ANSWER.includes(Object(parseJsonOrForm(delivery)).type),
});

/** In the shape of `block_actions`, so that one filter can read every kind. */
function actionsIn(click: SlackClick): readonly SlackAction[] {
  const { type, actions = [], view } = click;
  if (type === 'block_actions') return actions;
  if (type === 'view_submission' && view)
    return [{ type, action_id: view.callback_id, block_id: '', action_ts: '', value: view.private_metadata }];
  if (type !== 'interactive_message') return [];
  return actions.map((action) => ({
    ...action,
    action_id: String(action.name),
    block_id: String(click.callback_id),
    action_ts: String(click.action_ts),
    selected_option: Object(action.selected_options)[0],
  }));
}
