import { expect, test } from 'vitest';
import { addressOf, routeIn, settingsIn } from '../../renderer/state/address.ts';
import { scoreSettings } from '../../shared/contract/scores.ts';

const USUAL = scoreSettings.parse({});

test('an address brings back the tab, what is open and every score setting, whatever their text', () => {
  const route = { screen: 'scores', tab: 'compare', id: 'a&b=c#d/e?', versus: '天气 100%' };
  const settings = scoreSettings.parse({
    baseline: 'mid',
    minLeadHours: 0,
    common: true,
    afterScheduledClose: true,
    seed: -7,
    filter: {
      categories: ['R&D', 'a,b'],
      forecasters: ['true'],
      horizons: [],
      study: '12',
      from: '2026-01-01T00:00:00.000Z',
    },
  });
  const address = addressOf(route as never, settings);
  expect(routeIn(address)).toEqual(route);
  expect(settingsIn(address)).toEqual({ ...settings, filter: { ...settings.filter, horizons: undefined } });
});

test('the usual settings take no room in an address', () => {
  expect(addressOf({ screen: 'scores' } as never, USUAL)).toBe('#/scores');
  expect(settingsIn('#/scores')).toEqual(USUAL);
});

test.each(['baseline=best', 'minLeadHours=soon', 'common=1', 'provenances=made-up', 'from=March'])(
  'an address with %s is refused by name',
  (query) => {
    expect(() => settingsIn(`#/scores?${query}`)).toThrow(`“${query.split('=')[0]}”`);
  },
);

test('a token is no place', () => {
  expect(routeIn('#token=abc')).toBeUndefined();
});
