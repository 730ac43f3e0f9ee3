import type { Routes } from '../routes.ts';
import { serviceId } from '../../../shared/contract/services.ts';
import { describeService, setBaseUrl } from './base-url.ts';

export const services: Routes<'services'> = {
  list: ({ deps }) => serviceId.options.map((id) => describeService(deps, id)),
  setUrl: ({ deps, input }) => setBaseUrl(deps, input.id, input.url),
};
