if (/@|\d{4}/.test(__e.note)) {
  __e.note = __e.note.replace(/[\w.]+@[\w.]+/g, '<email>').replace(/\b\d{4}(?:-\d{4}){3}\b/g, '<card>');
}
