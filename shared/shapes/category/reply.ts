import { replyByOutcome } from '../outcomes.ts';

export const categoryReply = replyByOutcome<{ categories: string[] }>(({ categories }) => categories);
