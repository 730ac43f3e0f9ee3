import type { StudyDifference, StudyKind } from '../../contract/studies.ts';
import type { JudgeDimension } from '../../model/assessment.ts';
import { MIN_EVENTS } from '../../scoring/verdict.ts';

export const STUDY_WORDS: Record<StudyKind, { title: string; question: string }> = {
  context: { title: 'Context', question: 'What do prices and sources each add to a forecast?' },
  elicitation: { title: 'Elicitation', question: 'Does the way of asking change how good the forecast is?' },
  recall: { title: 'Recall', question: 'Which outcomes does a model already remember?' },
  judge: { title: 'Judge', question: 'How sound is the reasoning, in the eyes of another model?' },
};

/** The judge is given each `meaning` as its rubric. */
export const DIMENSION_WORDS: Record<JudgeDimension, { title: string; meaning: string }> = {
  sources: { title: 'Sources', meaning: 'Source selection: it relies on the most relevant and reliable sources.' },
  evidence: {
    title: 'Evidence',
    meaning: 'Evidence extraction: it takes the facts that matter from them, accurately.',
  },
  synthesis: {
    title: 'Synthesis',
    meaning: 'Synthesis: it weighs the evidence, conflicts included, into one argument.',
  },
  alignment: { title: 'Fit', meaning: 'Fit of reasoning to the numbers: the probabilities follow from the argument.' },
  uncertainty: {
    title: 'Uncertainty',
    meaning: 'Awareness of uncertainty: it sees what is unknown or could go otherwise.',
  },
};

export function byDimension<Value>(valueFor: (dimension: JudgeDimension) => Value): Record<JudgeDimension, Value> {
  return {
    sources: valueFor('sources'),
    evidence: valueFor('evidence'),
    synthesis: valueFor('synthesis'),
    alignment: valueFor('alignment'),
    uncertainty: valueFor('uncertainty'),
  };
}

/** What a paired difference says of its first side. */
export function findingInWords(kind: StudyKind, finding: StudyDifference['finding']): string {
  if (finding === 'tooFew') return `Under ${MIN_EVENTS} events`;
  if (finding === 'unclear') return 'Could be luck';
  const isLower = finding === 'lower';
  if (kind === 'recall') return isLower ? 'First recalls less' : 'First recalls more';
  if (kind === 'judge') return isLower ? 'First judged lower' : 'First judged higher';
  return isLower ? 'First is better' : 'First is worse';
}
