import type { ChallengeDraft } from '../../../shared/contract/challenges.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Rule, Shape } from '../../../shared/shapes/index.ts';
import { linesOf, typedDecimal, typedText } from './form.ts';

export interface SourceForm {
  kind: ChallengeDraft['source']['kind'];
  /** A symbol, a series id, a file's column, or the name of a manual source. */
  series: string;
  file: string;
}

export interface DraftForm {
  title: string;
  details: string;
  shape: Shape;
  deadline: string;
  settlesAt: string;
  source: SourceForm;
  fallbacks: SourceForm[];
  change: boolean;
  period: string;
  retryHours: string;
  isReferenceStated: boolean;
  referenceValue: string;
  referencePeriod: string;
  band: string;
  bandOwner: 'neutral' | 'move';
  unit: string;
  scale: string;
  threshold: string;
  thresholdOwner: 'yes' | 'no';
  categories: string;
  ordered: boolean;
  cuts: string;
  cutOwner: 'lower' | 'upper';
}

export const EMPTY_DRAFT: DraftForm = {
  title: '',
  details: '',
  shape: 'direction',
  deadline: '',
  settlesAt: '',
  source: { kind: 'coinbase', series: '', file: '' },
  fallbacks: [],
  change: false,
  period: '',
  retryHours: '',
  isReferenceStated: false,
  referenceValue: '',
  referencePeriod: '',
  band: '',
  bandOwner: 'neutral',
  unit: '',
  scale: '',
  threshold: '',
  thresholdOwner: 'no',
  categories: '',
  ordered: false,
  cuts: '',
  cutOwner: 'upper',
};

export function isRelease({ kind }: SourceForm): boolean {
  return kind === 'fred' || kind === 'bls';
}

function ruleOf(form: DraftForm): Rule {
  const isManual = form.source.kind === 'manual';
  switch (form.shape) {
    case 'direction':
      return {
        shape: 'direction',
        reference: form.isReferenceStated
          ? { value: typedDecimal(form.referenceValue, 'the reference value') }
          : { period: typedText(form.referencePeriod, 'the reference day') },
        bandPercent: typedDecimal(form.band, 'the neutral band'),
        boundary: form.bandOwner,
      };
    case 'number': {
      const scale = Number(typedDecimal(form.scale, 'the scale'));
      if (scale <= 0) throw new UserError('The scale must be above 0.');
      return { shape: 'number', unit: form.unit.trim() || undefined, scale };
    }
    case 'binary':
      if (isManual && form.threshold.trim() === '') return { shape: 'binary' };
      return {
        shape: 'binary',
        threshold: { value: typedDecimal(form.threshold, 'the threshold'), boundary: form.thresholdOwner },
      };
    case 'category': {
      const categories = linesOf(form.categories);
      if (categories.length < 2) throw new UserError('Name at least two categories.');
      const values = linesOf(form.cuts).map((cut) => typedDecimal(cut, 'each cut'));
      const cuts = values.length > 0 ? { values, boundary: form.cutOwner } : undefined;
      return { shape: 'category', categories, ordered: form.ordered || cuts !== undefined, cuts };
    }
  }
}

function feedOf(source: SourceForm, change: boolean): NonNullable<ChallengeDraft['fallbacks']>[number] {
  const { kind, series, file } = source;
  if (kind === 'manual') throw new UserError('A fallback is a feed.');
  if (kind === 'csv') return { kind, file: typedText(file, 'the file'), series: typedText(series, 'the column') };
  return { kind, series: typedText(series, 'the series'), change: change && isRelease(source) ? true : undefined };
}

function instantOf(local: string, name: string): string {
  const time = Date.parse(typedText(local, name));
  if (Number.isNaN(time)) throw new UserError(`Check the year of ${name}.`);
  return toInstant(time);
}

/** Throws a `UserError` that names the first thing missing. */
export function draftOf(form: DraftForm): ChallengeDraft {
  const { source, change } = form;
  const isManual = source.kind === 'manual';
  return {
    title: typedText(form.title, 'the question'),
    details: form.details.trim() || undefined,
    deadline: instantOf(form.deadline, 'the deadline'),
    settlesAt: instantOf(form.settlesAt, 'the settlement time'),
    source: isManual ? { kind: 'manual', name: typedText(source.series, "the source's name") } : feedOf(source, change),
    period: isManual ? undefined : typedText(form.period, 'the day or month'),
    fallbacks: isManual ? [] : form.fallbacks.map((fallback) => feedOf(fallback, change)),
    rule: ruleOf(form),
    retryHours: form.retryHours.trim() ? Number(typedDecimal(form.retryHours, 'the retry window')) : undefined,
  };
}
