#pragma once

#include <QLockFile>
#include <QObject>
#include <QTimer>

namespace heddle::ui {

class Document;

/// Keeps a copy of one document's unsaved text, which only a crash leaves behind.
class Recovery : public QObject {
    Q_OBJECT

public:
    struct Leftover {
        QString path;
        bool isCopy = false;
        QByteArray textOnDisk;
        QByteArray text;
    };

    Recovery(Document* document, const QString& folder);
    ~Recovery() override;

    /// Writes the copy now.
    bool keep();

    /// Offers each copy whose program has ended, and removes those that `take` has made safe.
    static void collect(const QString& folder, const std::function<bool(const Leftover&)>& take);

signals:
    void failed(const QString& message);

private:
    Document* m_document;
    QString m_file;
    QLockFile m_lock;
    QTimer m_delay;
    bool m_hasFailed = false;
};

} // namespace heddle::ui
