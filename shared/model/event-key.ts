/** The namespace of the simulator's events. Every forecast on one is `simulated`, whoever makes it. */
export const SIMULATED_NAMESPACE = 'simulated';

export function makeEventKey(namespace: string, outsideId: string): string {
  return `${namespace}:${outsideId}`;
}

/** The namespace of events that come from no venue. */
export function datasetNamespace(author: string, dataset: string): string {
  return `${author}/${encodeURIComponent(dataset)}`;
}

export interface EventKeyParts {
  namespace: string;
  outsideId: string;
  /** The venue, or the name of the data set. */
  collection: string;
}

export function splitEventKey(key: string): EventKeyParts {
  const colon = key.indexOf(':');
  const namespace = key.slice(0, colon);
  const collection = decodeURIComponent(namespace.slice(namespace.indexOf('/') + 1));
  return { namespace, outsideId: key.slice(colon + 1), collection };
}
