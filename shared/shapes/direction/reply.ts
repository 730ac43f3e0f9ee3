import { replyByOutcome } from '../outcomes.ts';
import { Unreadable } from '../reply.ts';

/** The likeliest direction is the call, so a tie is no answer. */
export function directionReply(directions: string[]): ReturnType<typeof replyByOutcome<unknown>> {
  const plain = replyByOutcome(() => directions, '. The largest is your call, so one must be the largest');
  return {
    ...plain,
    read(rule, reply) {
      const answer = plain.read(rule, reply);
      const [largest, next] = Object.values(answer.probabilities).toSorted((a, b) => b - a);
      if (largest === next) throw new Unreadable('One of the probabilities must be the largest.');
      return answer;
    },
  };
}
