import { z } from 'zod';
import { blobHash, entryId, instant, publicKey } from './common.ts';

/** The operator's promise to an entrant. It is not an entry, unlike the `receipt` that comes with merged records. */
export const signedReceipt = z.strictObject({
  signer: publicKey,
  entry: entryId,
  position: z.int().positive().describe("The entry's place in the signer's ledger"),
  recordedAt: instant,
  at: instant.describe('When it arrived'),
  question: z.string().describe("The event's key"),
  markets: z.array(z.string()).describe("Their ids, in the order of the entry's probabilities"),
  late: z.boolean().describe('As it was judged on arrival'),
  signature: z.base64().describe('Ed25519, over "reckoner receipt v1\\n" and the RFC 8785 JSON of the other fields'),
});
export type SignedReceipt = z.infer<typeof signedReceipt>;

/** What a reply to an entrant adds, so that they can hold the operator to it. */
export const receiptProof = z.object({
  signed: signedReceipt.describe('Keep it. It gives away nothing of your answer'),
  recorded: z
    .object({
      kind: z.string(),
      body: z.string().describe('`signed.entry` is the SHA-256 of the kind, a line feed and this'),
      salts: z
        .record(blobHash, z.string())
        .describe(
          "For each text's hash in the body, in hex. It is the SHA-256 of the salt's length, the salt and the text",
        ),
    })
    .describe('The entry, to compare with what you sent'),
});
export type ReceiptProof = z.infer<typeof receiptProof>;
