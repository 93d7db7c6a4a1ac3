'use strict';

/**
 * The `detail` of a performance entry for one exchange, on either side.
 * @param {{ method?: string, url?: string }} request
 * @param {object} headers The request's.
 * @param {HttpEmitter} response
 */
function describeExchange({ method, url }, headers, response) {
  const { statusCode, statusMessage } = response;
  return {
    req: { method, url, headers },
    res: { statusCode, statusMessage, headers: response.getHeaders?.() ?? response.headers },
  };
}

module.exports = { describeExchange };
