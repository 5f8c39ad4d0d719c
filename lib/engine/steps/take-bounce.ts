import { recordBounce } from '../../choice/branch/record-bounce.ts';
import { Known } from '../../choice/moves/known.ts';
import type { Bounce } from '../../choice/state/bounce.ts';
import { drive } from '../drive.ts';
import type { Context } from '../ports.ts';

export function takeBounce(context: Context, bounce: Bounce): Promise<void> {
  return drive(context, 'worker', new Known(bounce.source), () => recordBounce(bounce));
}
