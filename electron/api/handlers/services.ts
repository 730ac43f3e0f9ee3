import { serviceId } from '../../../shared/contract/services.ts';
import { describeService, setBaseUrl } from '../../platform/net/base-url.ts';
import { procedure } from '../procedure.ts';

const api = procedure.services;

export const services = {
  list: api.list.handler(({ context }) => serviceId.options.map((id) => describeService(context.deps, id))),
  setUrl: api.setUrl.handler(({ context, input }) => setBaseUrl(context.deps, input.id, input.url)),
};
