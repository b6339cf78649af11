- operation: convert_timestamp
  arguments:
    source_key: $.a
    source_format: custom
    source_format_custom: 02.01.2006 15:04
    source_timezone: Europe/Berlin
    target_key: out['a']
    target_format: custom
    target_format_custom: Jan 2 15:04
    target_timezone: &tokyo Asia/Tokyo
- transforms:
    - transform_name: epochs
      transform_type: convert_timestamps
      field_names: [b]
      unit: ms
      timezone: *tokyo
      filter_stream: ["press:cycle"]
      asset_field: machine
      stream_field: feed
- convert_timestamps: {field_names: [c], format: "%Y-%j"}
- datetime_from_string: {field: c, timezone: UTC}
  description: adds milliseconds
- script: {lang: js, source: __e.seen = 1}
- script: {file: stored-v1.js, if: __e.seen}
