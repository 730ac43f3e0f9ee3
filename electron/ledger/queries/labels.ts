import type { ContextMode } from '../../../shared/model/common.ts';
import type { VariantRow } from './variants.ts';

const MODE_WORDS: Record<ContextMode, string> = {
  both: 'prices and sources',
  market: 'prices only',
  sources: 'sources only',
  none: 'no context',
  reduced: 'reduced: lacking withheld text',
  'reduced-sources': 'sources only, reduced: lacking withheld text',
};

/** How a merged record names its signer. */
export function signedBy(signer: string): string {
  return `signed ${signer.slice(0, 8)}`;
}

/** A variant's name, with whatever sets it apart from others of that name. */
export function labelOf(variant: VariantRow, all: VariantRow[]): string {
  const signed = variant.isMerged ? [signedBy(variant.signer)] : [];
  if (variant.arm) return `${variant.name} (${[`${variant.arm.study}: ${variant.arm.name}`, ...signed].join(', ')})`;
  const namesakes = all.filter(
    ({ name, arm, signer }) => name === variant.name && signer === variant.signer && arm === null,
  );
  const peers = namesakes.filter(({ type }) => type === variant.type);
  const varies = (field: keyof VariantRow): boolean => peers.some((peer) => peer[field] !== variant[field]);
  const details = [
    peers.length < namesakes.length && variant.type,
    varies('version') && `v${variant.version}`,
    varies('prompt') && variant.prompt !== null && `prompt ${variant.promptName} v${variant.promptVersion}`,
    variant.mode !== null && (variant.mode !== 'both' || varies('mode')) && MODE_WORDS[variant.mode],
    ...signed,
  ].filter((detail) => detail !== false);
  return details.length === 0 ? variant.name : `${variant.name} (${details.join(', ')})`;
}
