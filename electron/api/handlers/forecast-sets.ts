import { procedure } from '../procedure.ts';

const api = procedure.forecastSets;

export const forecastSets = {
  list: api.list.handler(({ context: { host, deps }, signal }) =>
    host.runTask(deps, 'listForecastSets', null, { signal }),
  ),
  build: api.build.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'buildForecastSet', input, { signal }),
  ),
};
