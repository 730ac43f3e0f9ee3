import type { Routes } from '../../platform/routes.ts';
import { scoring } from '../table/task.ts';
import { correctStructure, readStructure } from './structure.ts';

const reliability = scoring(async () => (await import('./reliability.ts')).analyseReliability);

export const analysis: Routes<'analysis'> = {
  breakdown: scoring(async () => (await import('./breakdown.ts')).analyseBreakdown),
  reliability,
  firstReliability: reliability,
  calibration: scoring(async () => (await import('./reliability.ts')).analyseCalibration),
  conservatism: scoring(async () => (await import('./conservatism.ts')).analyseConservatism),
  consistency: scoring(async () => (await import('./consistency.ts')).analyseConsistency),
  returns: scoring(async () => (await import('./returns.ts')).analyseReturns),
  skill: scoring(async () => (await import('./skill.ts')).analyseSkill),
  behind: scoring(async () => (await import('./behind.ts')).listBehind),
  structure: ({ deps, input }) => deps.ledger.read((db) => readStructure(db, input.event)),
  correctStructure: ({ deps, input }) => correctStructure(deps.ledger, input),
};

export const compare: Routes<'compare'> = {
  pair: scoring(async () => (await import('./compare.ts')).comparePair),
  matrix: scoring(async () => (await import('./compare.ts')).compareAll),
};
