// Node's names for the jobs of the thread pool.

const DNS_REQUESTS = { __proto__: null, lookup: 'GetAddrInfoReqWrap', lookupService: 'GetNameInfoReqWrap' };

/**
 * @param {string} functionName the binding function that runs the job
 * @param {boolean} isPromise
 * @returns {string | undefined} nothing for a job that Node does not count as a request, such as one of `crypto`
 */
function getRequestName(functionName, isPromise) {
  if (functionName in internalBinding('fs')) return isPromise ? 'FSReqPromise' : 'FSReqCallback';
  return DNS_REQUESTS[functionName];
}

module.exports = { getRequestName };
