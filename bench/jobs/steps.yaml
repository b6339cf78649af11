- convert_timestamp: {source_key: time, target_key: ms, target_format: unix_milli}
- script: {source: "if (__e.level === 'DEBUG') drop()"}
- script:
    if: __e.status >= 400
    source: __e.alert = __e.service + ' ' + __e.status
