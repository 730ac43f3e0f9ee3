export interface ScreenFacts {
  title: string;
  group: 'Forecast' | 'Evaluate' | 'Workspace';
  /** Pressed after G, it goes there. */
  letter: string;
  /** Titles by id, in the screen's order. */
  tabs?: Record<string, string>;
}

const screens = {
  events: { title: 'Events', group: 'Forecast', letter: 'E' },
  markets: { title: 'Markets', group: 'Forecast', letter: 'M', tabs: { browse: 'Browse', tracked: 'Tracked' } },
  arenas: { title: 'Arenas', group: 'Forecast', letter: 'A' },
  challenges: {
    title: 'Challenges',
    group: 'Forecast',
    letter: 'H',
    tabs: {
      list: 'Published',
      templates: 'Templates',
      records: 'Track records',
      agents: 'Agents',
      settings: 'Settings',
    },
  },
  runs: { title: 'Runs', group: 'Forecast', letter: 'R' },
  leaderboard: { title: 'Leaderboard', group: 'Evaluate', letter: 'L' },
  compare: { title: 'Compare', group: 'Evaluate', letter: 'P' },
  calibration: { title: 'Calibration', group: 'Evaluate', letter: 'C' },
  analysis: {
    title: 'Analysis',
    group: 'Evaluate',
    letter: 'N',
    tabs: {
      horizon: 'Horizon',
      category: 'Category',
      time: 'Over time',
      conservatism: 'Conservatism',
      consistency: 'Consistency',
      returns: 'Returns',
      skill: 'Skill',
    },
  },
  claims: {
    title: 'Claims',
    group: 'Evaluate',
    letter: 'I',
    tabs: {
      claims: 'Claims',
      exposure: 'Exposure',
      drift: 'Drift',
      positions: 'Positions',
      verification: 'Verification',
    },
  },
  studies: { title: 'Studies', group: 'Evaluate', letter: 'U' },
  sharing: {
    title: 'Sharing',
    group: 'Workspace',
    letter: 'B',
    tabs: { checkpoints: 'Checkpoints', export: 'Export', conflicts: 'Conflicts' },
  },
  settings: {
    title: 'Settings',
    group: 'Workspace',
    letter: 'S',
    tabs: { forecasters: 'Forecasters', prompts: 'Prompts', sources: 'Sources', workspace: 'Workspace' },
  },
} satisfies Record<string, ScreenFacts>;

export type ScreenName = keyof typeof screens;

/** What the sidebar, the Go menu, the palette and the shortcuts offer, in order. */
export const SCREENS: (ScreenFacts & { screen: ScreenName })[] = Object.entries(screens).map(([screen, facts]) => ({
  screen: screen as ScreenName,
  ...facts,
}));
