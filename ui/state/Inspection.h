#pragma once

#include "Document.h"

#include <QPointer>

namespace heddle::ui {

/// What the panes share about the current document: its analysis, the selected remark and its preview, and the kernel
/// and access that pictures show.
class Inspection : public QObject {
    Q_OBJECT

public:
    /// One version of the kernel in focus.
    struct Side {
        AnalysedPtr analysed; ///< keeps the others alive
        const KernelAnalysis* kernel = nullptr;
        const AccessAnalysis* access = nullptr;
        QString name;
    };

    explicit Inspection(QObject* parent);

    /// Null while none is open.
    Document* document() const { return m_document; }
    void setDocument(Document* document);
    void analyse();
    bool isBusy() const;
    QString status() const;

    /// The last that compiled, or null.
    AnalysedPtr analysed() const;
    /// Whether that is of the present text.
    bool isCurrent() const { return m_latest && m_latest->compiles(); }

    /// After compile errors come those of the last good analysis, stale.
    const QList<Remark>& remarks() const { return m_remarks; }
    std::optional<Remark> selected() const;
    /// The user's choice: its place is shown, and its preview is made.
    void choose(const QString& key);
    /// Lists a plan, as `heddle rewrite --apply` takes it, among the remarks, and chooses it.
    Status chooseOwnPlan(const std::string& plan);
    /// Chooses the next finding in the list, or with a step of -1 the one before.
    void chooseFinding(int step);

    const std::optional<Preview>& preview() const { return m_preview; }
    const QString& previewFailure() const { return m_previewFailure; }

    /// The kernel and access in the editor's text. They are null where there is none.
    Side focus() const;
    /// The focus alone; or before and after the previewed rewrite, or the edits since the original.
    std::vector<Side> sides() const;
    /// A negative `access` stands for the costliest.
    void setFocus(int kernel, int access);
    /// Moves the focus to the access at this byte of the source, or on its line, or else to the kernel around it.
    void focusAt(int offset);

signals:
    void documentChanged();
    void statusChanged();
    void remarksChanged();
    void selectionChanged();
    void previewChanged();
    /// Also follows a change of what sides() gives.
    void focusChanged();
    void caretMoved();
    void failed(const QString& message);
    void recovered(const QString& failure);

private:
    void takeEdit();
    void takeAnalysis(const AnalysedPtr& result);
    void followFocus(const Side& earlier);
    void listRemarks();
    void startPreview();
    void dropPreview();

    QPointer<Document> m_document;
    AnalysisRunner* m_analyser;
    AnalysisRunner* m_previewer;
    QTimer m_typingPause;
    AnalysedPtr m_latest; ///< of the present text, whether it compiles or not
    QString m_failure;

    QList<Remark> m_remarks;
    std::optional<Remark> m_ownPlan;
    QString m_chosenKey;
    std::optional<Preview> m_preview;
    AnalysedPtr m_previewAnalysis;
    QString m_previewFailure;
    int m_kernel = 0;
    int m_access = -1;
};

} // namespace heddle::ui
