import { UserError } from '../../../shared/model/errors.ts';

/** A refusal that a transport can tell apart from a plain mistake. */
export class QuestionError extends UserError {
  readonly code: 'unknown' | 'duplicate' | 'conflict' | 'cancelled' | 'limit';

  constructor(code: QuestionError['code'], message: string) {
    super(message);
    this.code = code;
  }
}
