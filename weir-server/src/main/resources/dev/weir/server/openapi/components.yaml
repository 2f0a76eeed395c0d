# The components that are the same for every application. A document gets those that it refers to.
# The names of an application's own components never contain a dot, so they cannot clash with "weir.".
schemas:
  weir.Error:
    type: object
    description: A refusal or a failure. A 400 has errors, and any other status has error.
    required: [code]
    properties:
      code: {type: string}
      error: {type: string}
      errors: {type: array, items: {type: string}}
  weir.Problem:
    type: object
    required: [title, status, path, detail]
    properties:
      title: {type: string}
      status: {type: integer}
      path: {type: string, description: Where in the body the fault is., examples: ['$[2]']}
      detail: {type: string}
  weir.Id:
    type: string
    pattern: '^[A-Za-z0-9._-]{1,128}$'
  weir.Offset:
    type: string
    description: A position in a stream. It is opaque, so send it back as it came.
  weir.ProducerNumber:
    type: integer
    format: int64
    minimum: 0
    maximum: 9007199254740991
  weir.Manifest:
    type: object
    required: [session, closed, fork, streams]
    properties:
      session: {$ref: '#/components/schemas/weir.Id'}
      closed: {type: boolean, description: Whether every slot has ended or was deleted.}
      fork:
        description: Where a fork was cut from. It is null for any other session.
        type: [object, 'null']
        required: [sourcePath, forkOffset, subOffset]
        properties:
          sourcePath: {type: string}
          forkOffset: {$ref: '#/components/schemas/weir.Offset'}
          subOffset: {type: integer, minimum: 0}
      streams:
        type: array
        items:
          type: object
          required: [name, contentType, nextOffset, closed, cancelled, deleted]
          properties:
            name: {type: string}
            contentType: {type: string}
            nextOffset: {$ref: '#/components/schemas/weir.Offset'}
            closed: {type: boolean}
            cancelled: {type: boolean, description: Whether the stream was cancelled or failed.}
            deleted: {type: boolean}
            error: {type: string, description: The code of the failure. Only a failed stream has one.}
  weir.Events:
    type: string
    description: >-
      Server-sent events. A `data` event holds a JSON array of items, or bytes in padded base64. The `control` event
      after it holds a JSON object with `streamNextOffset`, `upToDate` at the tail, and `streamCursor` while the stream
      is open. At the end it has `streamClosed`, or `streamError` if the stream failed, and `streamCancelled` unless
      it completed.
  weir.TokenRequest:
    type: object
    additionalProperties: false
    required: [access]
    properties:
      access: {type: string, enum: [read, append], description: The one thing that the token allows.}
      ttlSeconds: {type: integer, minimum: 1, maximum: 3600, default: 300, description: How long the token is valid.}
  weir.Token:
    type: object
    required: [token, expiresAt]
    properties:
      token: {type: string}
      expiresAt: {type: string, format: date-time}

securitySchemes:
  weir.User:
    type: http
    scheme: bearer
    bearerFormat: JWT
    description: A token of the configured issuer. A session and its forks belong to the user who created it.
  weir.SessionToken:
    type: http
    scheme: bearer
    description: A token from a session's `tokens` URL. It reads that session or appends to it, and creates nothing.
  weir.SessionTokenInQuery:
    type: apiKey
    in: query
    name: token
    description: A token from a session's `tokens` URL, for clients such as EventSource that cannot set a header.

parameters:
  weir.IdempotencyKey:
    name: Idempotency-Key
    in: header
    description: Makes a retry safe. Requests with the same key and arguments run the method once.
    schema: {type: string, minLength: 1}
  weir.Ttl:
    name: Stream-TTL
    in: header
    description: The seconds without use after which a new session expires. Not together with Stream-Expires-At.
    schema: {type: integer, format: int64, minimum: 0}
  weir.ExpiresAt:
    name: Stream-Expires-At
    in: header
    description: The time at which a new session expires. Not together with Stream-TTL.
    schema: {type: string, format: date-time}
  weir.Offset:
    name: offset
    in: query
    description: Where to read from. `-1` is the start, `now` is the tail, and a Stream-Next-Offset resumes a read.
    schema: {type: string, default: '-1'}
  weir.Live:
    name: live
    in: query
    description: Waits for one page, or follows the stream as server-sent events. Without it, the read does not wait.
    schema: {type: string, enum: [long-poll, sse]}
  weir.Cursor:
    name: cursor
    in: query
    description: The cursor of the last live response.
    schema: {type: string}
  weir.LastEventId:
    name: Last-Event-ID
    in: header
    description: With live=sse, the id of the last event received. The read resumes there, whatever the offset says.
    schema: {type: string}
  weir.IfNoneMatch:
    name: If-None-Match
    in: header
    description: The ETag of a page that the client holds.
    schema: {type: string}
  weir.Prefer:
    name: Prefer
    in: header
    description: With paged, the response stops at about 1 MiB. Go on from Stream-Next-Offset.
    schema: {type: string, enum: [paged]}
  weir.Close:
    name: Stream-Closed
    in: header
    description: Ends the stream after the body, which may then be empty.
    schema: {type: boolean}
  weir.WriterSeq:
    name: Stream-Seq
    in: header
    description: Must sort after the last one that the stream accepted.
    schema: {type: string}
  weir.ProducerId:
    name: Producer-Id
    in: header
    description: Names a writer whose retries are stored once. Send it with Producer-Epoch and Producer-Seq.
    schema: {type: string, minLength: 1, maxLength: 1024}
  weir.ProducerEpoch:
    name: Producer-Epoch
    in: header
    description: A higher epoch shuts out the producer's earlier ones.
    schema: {$ref: '#/components/schemas/weir.ProducerNumber'}
  weir.ProducerSeq:
    name: Producer-Seq
    in: header
    description: Counts the requests of an epoch from 0.
    schema: {$ref: '#/components/schemas/weir.ProducerNumber'}
  weir.ForkedFrom:
    name: Stream-Forked-From
    in: header
    required: true
    description: The path of the same slot of the same session, in the origin or in another fork.
    schema: {type: string}
  weir.ForkOffset:
    name: Stream-Fork-Offset
    in: header
    description: Where to cut the source. The default is its tail.
    schema: {$ref: '#/components/schemas/weir.Offset'}
  weir.ForkSubOffset:
    name: Stream-Fork-Sub-Offset
    in: header
    description: How many more items, or bytes of a byte stream, to keep past the offset.
    schema: {type: integer, format: int64, minimum: 0}

headers:
  Location: {description: The path of what was created., schema: {type: string}}
  ETag: {description: Names this range of the stream and its ending., schema: {type: string}}
  WWW-Authenticate: {description: Asks for a bearer token., schema: {type: string}}
  Retry-After: {description: The seconds to wait before a retry., schema: {type: integer}}
  Stream-Next-Offset: {description: Where the next read starts., schema: {$ref: '#/components/schemas/weir.Offset'}}
  Stream-Up-To-Date: {description: Sent when the response reaches the tail of a stream that has not failed., schema: {type: boolean}}
  Stream-Cursor: {description: The cursor for the next long poll., schema: {type: string}}
  Stream-Closed: {description: Sent at the end of a stream that completed or was cancelled., schema: {type: boolean}}
  Stream-Cancelled: {description: Sent at the end of a stream that was cancelled or failed., schema: {type: boolean}}
  Stream-Error: {description: The code of the failure that ended the stream., schema: {type: string}}
  Stream-TTL: {description: The session's idle time limit in seconds., schema: {type: integer, format: int64}}
  Stream-Expires-At: {description: The session's deadline., schema: {type: string, format: date-time}}
  Stream-SSE-Data-Encoding: {description: Sent with the events of a byte stream., schema: {type: string, enum: [base64]}}
  Producer-Epoch: {description: The producer's current epoch., schema: {$ref: '#/components/schemas/weir.ProducerNumber'}}
  Producer-Seq: {description: The highest number accepted., schema: {$ref: '#/components/schemas/weir.ProducerNumber'}}
  Producer-Expected-Seq: {description: The number to send next., schema: {$ref: '#/components/schemas/weir.ProducerNumber'}}
  Producer-Received-Seq: {description: The number that skipped it., schema: {$ref: '#/components/schemas/weir.ProducerNumber'}}
