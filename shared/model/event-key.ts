/** The namespace of the simulator's events. Every forecast on one is `simulated`, whoever makes it. */
export const SIMULATED_NAMESPACE = 'simulated';

/** The source that a simulated event names. */
export const SIMULATOR = "Reckoner's simulator";

/** How the id of a challenge ends if the simulator is its source, so that any key tells whether its event is made up. */
export const SIMULATED_ENDING = '0'.repeat(16);

export const CHALLENGE_NAMESPACE = 'challenge';

/** The namespace of the questions that people write and resolve themselves. */
export const OWN_NAMESPACE = 'own';
const OWN_PREFIX = `${OWN_NAMESPACE}:`;

/** The collection of the challenges that agents set themselves, which keeps them out of every list of the arena's own. */
export const AGENTS_QUESTIONS = 'agent-claims';

export function isAgentsQuestion({ key, collection }: { key: string; collection: string }): boolean {
  return collection === AGENTS_QUESTIONS && isChallenge(key);
}

/** How the cluster of a forecast hub's event begins. */
export const HUB_CLUSTER = 'hub/';

export function isChallenge(key: string): boolean {
  return key.startsWith(`${CHALLENGE_NAMESPACE}:`);
}

export function isOwnQuestion(key: string): boolean {
  return key.startsWith(OWN_PREFIX);
}

export function makeEventKey(namespace: string, outsideId: string): string {
  return `${namespace}:${outsideId}`;
}

export function isSimulated(key: string): boolean {
  return key.startsWith(`${SIMULATED_NAMESPACE}:`) || (isChallenge(key) && key.endsWith(SIMULATED_ENDING));
}

/** Whether it is a venue's or a publisher's event, which every workspace knows by one key. */
export function isOfVenue(key: string): boolean {
  return !isChallenge(key) && !isOwnQuestion(key) && !isSimulated(key) && !splitEventKey(key).namespace.includes('/');
}

/** The namespace of events that come from no venue. */
export function datasetNamespace(author: string, dataset: string): string {
  return `${author}/${encodeURIComponent(dataset)}`;
}

interface EventKeyParts {
  namespace: string;
  outsideId: string;
  /** The venue, or the name of the data set. */
  collection: string;
}

/** A key from another ledger may hold a stray percent sign, which then stands for itself. */
function decoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

export function splitEventKey(key: string): EventKeyParts {
  const colon = key.indexOf(':');
  const namespace = key.slice(0, colon);
  const collection = decoded(namespace.slice(namespace.indexOf('/') + 1));
  return { namespace, outsideId: key.slice(colon + 1), collection };
}
